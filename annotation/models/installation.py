from django.db import models


class Installation(models.Model):
    """The one row that belongs to this database itself: no backup or archive carries it to another."""

    storage_prefix = models.CharField(max_length=100, blank=True)  # its folder in a bucket
