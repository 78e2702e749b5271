#!/bin/sh
while read -r last; do cat shape.txt; done
