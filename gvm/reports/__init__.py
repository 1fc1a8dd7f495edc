"""The time profile, and what it shares with heap reports."""
