# A list of two numbers is two moves, and not one split.
def leaves(heap):
    return [heap // 2, heap // 3]
