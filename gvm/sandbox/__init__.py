"""Runs programs that are not trusted. docs/grading.md says what each layer guarantees."""
