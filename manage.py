#!/usr/bin/env python
from chemtables_site.cli import main

if __name__ == "__main__":
    main()
