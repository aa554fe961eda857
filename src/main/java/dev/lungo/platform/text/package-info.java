/**
 * Text helpers: making text safe to print, cutting it, estimating its tokens, and wording numbers
 * and errors.
 */
@NullMarked
package dev.lungo.platform.text;

import org.jspecify.annotations.NullMarked;
