"""First Aid, Second Aid and Surgery for Rolemaster: bleeding, fractures, infection and repairs."""

TITLE = "Rolemaster"
SOURCE = '"Healing", from the House of Rules, a site of house rules for Rolemaster'
PROCEDURES = {
    "stop_bleeding": "first_aid",
    "tourniquet": "tourniquet",
    "cauterize": "cauterize",
    "splint": "splint",
    "set_fracture": "fracture",
    "suture": "suture",
    "surgery": "surgery",
    "wound": "wound",
}
