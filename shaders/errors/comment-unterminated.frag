void main() {}
/* The end of this comment was lost.
//<- error[unterminated-comment] no closing
