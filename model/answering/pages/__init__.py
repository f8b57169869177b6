"""Documents of several pages, and things with several sides."""
