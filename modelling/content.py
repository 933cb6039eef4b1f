"""What an item holds, whatever its kind."""

from modelling.paragraphs import Paragraph
from modelling.tables import Table

Content = Table | Paragraph
