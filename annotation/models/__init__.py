from annotation.discovery import import_all

import_all(__name__)
