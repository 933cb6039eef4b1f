from django.db import models

from annotation.models.items import Item


class SearchText(models.Model):
    """An item's text as the search sees it. Its trigram index is made by a migration of its own."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="search_text")
    text = models.TextField()
