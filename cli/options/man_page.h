/* The man page, generated from the tables of commands and flags. */
#pragma once

#include "cli/options/command_line.h"

#define MAN_PAGE_SUMMARY "simulate fog of war, weather and shattering, and render them to PNG"

void man_page_print(const command_spec *const *commands, int command_count);
