"""Watches a machine or shows its code: profilers and the disassembler."""
