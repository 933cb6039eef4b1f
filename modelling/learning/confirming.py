"""The model as second annotator."""

SURE = 0.8


def confirms(answer: int, predicted: int, confidence: float) -> bool:
    """Whether the model seconds an unassisted expert's answer, so that no other expert is asked."""
    return answer == predicted and confidence >= SURE
