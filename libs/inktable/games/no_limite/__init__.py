"""Imagem & Ação: No Limite: teams race along a board by drawing three words before their cards fall."""
