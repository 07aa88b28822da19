"""One file a command. A job joins the other packages, and decides nothing that they could."""
