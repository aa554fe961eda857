/** Works out from the settings which endpoint, model and key to use. */
@NullMarked
package dev.lungo.provider.endpoint;

import org.jspecify.annotations.NullMarked;
