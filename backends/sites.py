"""Finds where in the user's text inlined code stands, for reports of uncaught exceptions."""

from __future__ import annotations

from gvm.frontend.source import Sources, Span
from gvm.ir.nodes import InlinedSite, Site


def user_span(sources: Sources, site: Site | None) -> Span | None:
    """Of the site and the calls that it was inlined at, the first that lies in `sources`."""
    pending = [] if site is None else [site]
    while pending:
        site = pending.pop()
        if isinstance(site, InlinedSite):
            pending += (site.outer, site.inner)
        elif span := sources.span_at(site.file, site.offset):
            return span
    return None


def user_location(sources: Sources, site: Site | None) -> str:
    """The `user_span` as FILE:LINE:COLUMN, or "" if there is none."""
    span = user_span(sources, site)
    return "" if span is None else span.location()
