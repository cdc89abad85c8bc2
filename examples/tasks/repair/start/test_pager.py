from pager import page_count

assert page_count(25, 10) == 3
