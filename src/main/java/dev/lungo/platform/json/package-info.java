/** Converts between JSON text and Jackson trees, for every package that reads or writes JSON. */
@NullMarked
package dev.lungo.platform.json;

import org.jspecify.annotations.NullMarked;
