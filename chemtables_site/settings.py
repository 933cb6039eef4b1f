INSTALLED_APPS = ["annotation"]
