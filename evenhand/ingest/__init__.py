"""Parsing replies and storing them, and rescoring stored ones."""

from evenhand.ingest.records import Batch, Record, ingest, store_alike, store_new
from evenhand.ingest.rescoring import refresh, rescore

__all__ = ["Batch", "Record", "ingest", "refresh", "rescore", "store_alike", "store_new"]
