"""What the build needs so that a browser can run the checker."""
