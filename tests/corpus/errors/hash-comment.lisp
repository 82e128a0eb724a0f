; error at 2:1: a comment starts with ;
# walk
hop
