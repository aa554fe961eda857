/** Text: making it safe to print, cutting it, comparing it and estimating its tokens. */
@NullMarked
package dev.lungo.platform.text;

import org.jspecify.annotations.NullMarked;
