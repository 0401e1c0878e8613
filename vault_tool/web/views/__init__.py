"""One module for each part of the site. A view reads the request, calls a use case and picks a template."""
