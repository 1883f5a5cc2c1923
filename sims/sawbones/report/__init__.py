"""Studies, the HTML report and the card."""
