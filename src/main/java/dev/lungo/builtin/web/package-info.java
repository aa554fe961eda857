/** The {@code web_fetch} tool, which needs permission for each host and for any private address. */
@NullMarked
package dev.lungo.builtin.web;

import org.jspecify.annotations.NullMarked;
