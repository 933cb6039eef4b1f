"""With no environment: SQLite and an embedded broker under CHEMTABLES_HOME. See docs/operations.md."""

import sys
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import global_settings
from django.utils.functional import lazy

from chemtables_site.home import HOME, generated_secret_key, last_address

env = environ.Env()

SECRET_KEY = env.str("CHEMTABLES_SECRET_KEY", "") or lazy(generated_secret_key, str)()
BASE_URL = (env.str("CHEMTABLES_URL", "") or last_address()).rstrip("/")
_address = urlsplit(BASE_URL)
if _address.scheme not in ("http", "https") or not _address.hostname or any(_address[2:]):
    sys.exit(
        f"CHEMTABLES_URL is {BASE_URL!r}, but must be like https://tables.example.org or http://lab:8000. "
        "ChemTables can't be served under a path: give it a host name or a port of its own."
    )
ALLOWED_HOSTS = [
    "127.0.0.1",
    "localhost",
    "[::1]",
    _address.hostname,
    *env.list("CHEMTABLES_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [f"{_address.scheme}://{_address.netloc}"]
if _address.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "chemtables_site",
    "frontend",
    "annotation",
    "axes",
    "drf_spectacular_sidecar",  # Swagger UI's files
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "chemtables_site.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "chemtables_site.middleware.SlashForReads",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "chemtables_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "frontend.templatetags.common",
                "frontend.templatetags.links",
            ],
        },
    }
]
USE_I18N = False
TIME_ZONE = env.str("CHEMTABLES_TIME_ZONE", "UTC")

DATABASES: dict[str, Any] = {
    "default": env.db_url_config(url)
    if (url := env.str("DATABASE_URL", ""))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "chemtables.sqlite3")}
}
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that later writes fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = HOME / "files"
if bucket := env.str("CHEMTABLES_S3_BUCKET", ""):  # its address and keys come from the usual AWS_* variables
    _s3 = {"bucket_name": bucket, "prefix": env.str("CHEMTABLES_S3_PREFIX", "")}
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "chemtables_site.bucket.Bucket", "OPTIONS": _s3}
    }
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # names carry no hash, so browsers must check after an upgrade
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "chemtables_site.uploads.OneFileUploadHandler",
]

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "projects"
SESSION_COOKIE_NAME = "chemtables-session"
CSRF_COOKIE_NAME = "chemtables-csrf"
CSRF_FAILURE_VIEW = "frontend.accounts.refused_form"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = "frontend.lockout.failure_limit"
AXES_CLIENT_IP_CALLABLE = "frontend.lockout.client_address"
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
# A team may share one address, so one person's mistakes must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.common.api.authentication.HashedTokenAuthentication",
        "annotation.common.api.authentication.PageAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["annotation.common.api.media.ObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["annotation.common.api.media.StructRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.common.api.media.FirstOffered",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "annotation.common.api.schema.StructSchema",
    "EXCEPTION_HANDLER": "annotation.common.api.failures.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "ChemTables",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "AUTHENTICATION_WHITELIST": ["annotation.common.api.authentication.HashedTokenAuthentication"],
    "POSTPROCESSING_HOOKS": [
        "annotation.common.api.schema.describe_structs",
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
    ],
}

OIDC = {
    "issuer": env.str("CHEMTABLES_OIDC_ISSUER", "").rstrip("/"),
    "client_id": env.str("CHEMTABLES_OIDC_CLIENT_ID", ""),
    "client_secret": env.str("CHEMTABLES_OIDC_CLIENT_SECRET", ""),
}

REDIS_URL = env.str("REDIS_URL", "")
JOB_TICK_SECONDS = 0.5
JOB_SILENCE_SECONDS = env.float("CHEMTABLES_JOB_SILENCE_SECONDS", 30)
WORKER_REST_SECONDS = env.float("CHEMTABLES_WORKER_REST_SECONDS", 45)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": env.str("CHEMTABLES_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # the caller is told, in our terms
        "psycopg": {"level": "ERROR"},
    },
}
