"""Amputation for an AD&D campaign: shock, weeks in jeopardy, disease and slow-healing injury."""

TITLE = "The Tao of D&D"
SOURCE = '"Amputation", The Tao of D&D, 2 November 2016 (tao-dnd.blogspot.com/2016/11/amputation.html)'
PROCEDURES = {"amputation": "amputation"}
