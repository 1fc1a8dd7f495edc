"""Heap reports: `report` gathers the figures, `sections` lays them out, `page` makes HTML."""
