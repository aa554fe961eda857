/** Reading web pages, with the user's leave for each host and for any private address. */
@NullMarked
package dev.lungo.builtin.web;

import org.jspecify.annotations.NullMarked;
