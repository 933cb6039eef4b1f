"""What an item holds, whatever its kind."""

from modelling.core.paragraphs import Paragraph
from modelling.core.tables import Table

Content = Table | Paragraph
