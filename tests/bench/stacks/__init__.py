"""Whole environments of real packages, each judged by its real import or call."""
