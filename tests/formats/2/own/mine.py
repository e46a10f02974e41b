class Mine:
    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))

    def predict(self, texts):
        return [self.classes_[sum(map(ord, text)) % 2] for text in texts]
