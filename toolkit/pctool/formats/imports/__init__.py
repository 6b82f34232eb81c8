"""Reading other tools' layouts as pctool problems. To add one, see registry.py."""
