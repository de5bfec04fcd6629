def compose(): pass
