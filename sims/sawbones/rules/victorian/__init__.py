"""Nineteenth-century medicine for old-school d20 games: ether, the bone saw, infection and poison."""

TITLE = "Victorian OSR"
SOURCE = '"Victorian OSR: A bit of 19th Century Medicine", The OSR Library, 12 March 2018 (theosrlibrary.blogspot.com)'
PROCEDURES = {"anesthetic": "anesthetic", "amputation": "amputation", "recovery": "recovery", "poison": "poison"}
