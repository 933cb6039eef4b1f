class UserError(Exception):
    """Something the user can put right. The message is one sentence, written for them."""
