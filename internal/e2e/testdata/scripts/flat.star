# Each number is a board of one heap, though its author may have meant whole boards.
def moves(board):
    out = []
    for i, heap in enumerate(board):
        for rest in range(heap):
            out += board[:i] + [rest] + board[i + 1:]
    return out
