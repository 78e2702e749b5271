"""The RoShamBo competition bots, through OpenSpiel. They are named, so none needs detecting."""
