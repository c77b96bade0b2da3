"""The front ends that read and write lines: plain text and JSON."""
