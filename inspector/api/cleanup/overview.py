"""What there is to clean up, and the rules saved for doing so."""

from inspector.cleanup.overview import availability, expiry_overview, save_rules, saved_rules

__all__ = ["availability", "expiry_overview", "save_rules", "saved_rules"]
