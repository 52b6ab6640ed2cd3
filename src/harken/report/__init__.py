"""One front end, for the HTML file and the web app."""
