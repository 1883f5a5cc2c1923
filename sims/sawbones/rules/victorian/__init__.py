"""Nineteenth-century medicine for old-school d20 games: ether, the bone saw, infection and poison."""

TITLE = "Victorian OSR"
SOURCE = (
    '"Victorian OSR: A bit of 19th Century Medicine", a blog post of 12 March 2018, for the game at'
    " theosrlibrary.blogspot.com/2018/03/victorian-osr-third-edition.html"
)
PROCEDURES = {"anesthetic": "anesthetic", "amputation": "amputation", "recovery": "recovery", "poison": "poison"}
