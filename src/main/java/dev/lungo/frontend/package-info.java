/** What the front ends share: the text with which they describe calls and receipts. */
@NullMarked
package dev.lungo.frontend;

import org.jspecify.annotations.NullMarked;
