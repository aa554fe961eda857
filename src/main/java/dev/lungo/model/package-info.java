/** The loop's view of a language model: a request goes in, one whole reply comes out. */
@NullMarked
package dev.lungo.model;

import org.jspecify.annotations.NullMarked;
