"""Small models with random weights, saved as transformers saves any other."""

import torch
import transformers


def small_wav2vec2(folder, family="wav2vec2", large=False, **settings):
    """Two layers, laid out like the base or the large models, and with their dropout."""
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "conv_dim": [16] * 7,
        "num_conv_pos_embeddings": 16,
        "num_conv_pos_embedding_groups": 2,
        "feat_extract_norm": "layer" if large else "group",
        "do_stable_layer_norm": large,
    }
    config = transformers.AutoConfig.for_model(family, **sizes | settings)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=large).save_pretrained(folder)
    return folder
