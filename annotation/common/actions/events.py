from annotation.models.projects import Event, Member


def log(actor: Member, text: str) -> None:
    """Add to the audit log. Call it in the transaction that makes the change."""
    Event.objects.create(project=actor.project, actor_id=actor.user_id, text=text)
