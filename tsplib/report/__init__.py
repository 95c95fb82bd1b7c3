"""The report: plain words, figures, and the page that holds them."""
