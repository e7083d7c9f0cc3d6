# The tuple is two moves, though its author may have meant one split.
def leaves(heap):
    return (heap // 2, heap // 3)
