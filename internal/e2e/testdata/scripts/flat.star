# Every move leaves a board of one heap.
def moves(board):
    out = []
    for i, heap in enumerate(board):
        for rest in range(heap):
            out += [[left] for left in board[:i] + [rest] + board[i + 1:]]
    return out
